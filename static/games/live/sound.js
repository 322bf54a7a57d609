// Synthesises the table's sounds, so that there are no audio files to download.
import { isEnabled } from "../table/preferences.js";

/** Each note is [pitch in Hz, start, length]. Pitch 0 is the snap of a card. */
const TUNES = {
  played: [[0, 0, 0.05]],
  dealt: [0, 1, 2, 3, 4, 5].map((card) => [0, card * 0.09, 0.04]),
  kicked: [[0, 0, 0.08]],
  scored: [[880, 0, 0.15]],
  chat: [[1175, 0, 0.07]],
  hurry: [[988, 0, 0.09]],
  turn: [
    [587, 0, 0.14],
    [784, 0.12, 0.25],
  ],
  "jack-hung": [392, 311, 262, 196].map((pitch, at) => [pitch, at * 0.17, 0.35]),
  "game-won": [523, 659, 784, 1047].map((pitch, at) => [pitch, at * 0.12, 0.35]),
};

let audio;

export function sound(name) {
  if (!isEnabled("sound") || !TUNES[name] || audio?.state !== "running") return;
  for (const [pitch, after, length] of TUNES[name]) {
    const start = audio.currentTime + after;
    const source = pitch ? new OscillatorNode(audio, { type: "triangle", frequency: pitch }) : noise(length);
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.2, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + length);
    source.connect(volume).connect(audio.destination);
    source.start(start);
    source.stop(start + length);
  }
}

function noise(seconds) {
  const buffer = new AudioBuffer({ length: seconds * audio.sampleRate, sampleRate: audio.sampleRate });
  buffer.getChannelData(0).forEach((_, at, samples) => {
    samples[at] = Math.random() * 2 - 1;
  });
  return new AudioBufferSourceNode(audio, { buffer });
}

/** Start the audio. Browsers allow this only in response to a click, a key or a similar action. */
async function startAudio(event) {
  if (!isEnabled("sound")) return;
  audio ??= new AudioContext();
  await audio.resume();
  if (event.type === "change" && event.target.dataset.choice === "sound") sound("turn");
}

for (const type of ["click", "keydown", "change"]) document.addEventListener(type, startAudio);
