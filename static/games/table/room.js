// Exports the root element of a table or a replay. Its data attributes carry the page's settings.
export const room = document.querySelector(".room");
