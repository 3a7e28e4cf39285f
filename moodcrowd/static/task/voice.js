// Tells a screen reader what has changed away from its focus. The page holds an empty `#voice`,
// since a live region that appears along with its text is often not read.

export const say = (text) => document.getElementById("voice")?.replaceChildren(text);
