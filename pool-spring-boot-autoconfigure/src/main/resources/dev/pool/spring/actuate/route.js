// The address says what is shown: nothing for the overview, and else #pool?range=15m&incident=key.

export function route() {
  const [path, query] = location.hash.slice(1).split('?');
  let name = path;
  try {
    name = decodeURIComponent(path);
  } catch {
    // Typed by hand, with a bare percent sign.
  }
  return {...Object.fromEntries(new URLSearchParams(query)), name};
}

export function addressOf(name, query = {}) {
  const search = String(new URLSearchParams(query));
  return `#${encodeURIComponent(name)}${search && `?${search}`}`;
}
