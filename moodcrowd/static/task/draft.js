// The answer on screen, kept on the device so that neither a reload nor a lost connection loses it.

export function createDraft(key) {
  // A browser may refuse storage, and the page must work without it.
  const attempt = (use) => {
    try {
      return key ? use() : null;
    } catch {
      return null;
    }
  };
  return {
    read: () => attempt(() => JSON.parse(localStorage.getItem(key))),
    write: (draft) => attempt(() => localStorage.setItem(key, JSON.stringify(draft))),
    clear: () => attempt(() => localStorage.removeItem(key)),
  };
}
