// What this tab keeps across a reload or a sign-in. A browser may refuse, and the page then works without.

const keyOf = name => `${location.pathname} ${name}`;

export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(keyOf(name)));
  } catch {
    return null;
  }
}

/** Says whether it could. */
export function remember(name, value) {
  try {
    sessionStorage.setItem(keyOf(name), JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
