// Folds names for searching, in the same way as `fold` in tournaments/models/collation.py.

const PLAIN_LETTERS = { æ: "ae", œ: "oe", ø: "o", đ: "d", ð: "d", ł: "l", þ: "th", ı: "i", ß: "ss", ς: "σ" };

/** Returns the words of a text in lower case, without accents or punctuation. "O’Brien-Éze" is "obrien eze". */
export function fold(text) {
  return text
    .replace(/´/g, "'")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]|['‘’ʼ`]/g, "")
    .replace(/[æœøđðłþıßς]/g, (letter) => PLAIN_LETTERS[letter])
    .replace(/[\s!-/:-@[-^_{-~‐-―“”]+/g, " ")
    .trim();
}
