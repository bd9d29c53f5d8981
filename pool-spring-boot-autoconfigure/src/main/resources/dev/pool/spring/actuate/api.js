// The endpoint is one level above the page, wherever a context path, a port or a proxy has put both.

const HERE = location.origin + location.pathname.replace(/\/[^/]*$/, '');
const ENDPOINT = HERE.replace(/\/[^/]*$/, '');
const PATIENCE_MILLIS = 5000;

/** Its message is for the user. `setting` is the one at fault, if the server named one. */
export class Failure extends Error {
  constructor(message, setting) {
    super(message);
    this.setting = setting;
  }
}

async function send(url, options = {}) {
  try {
    return await fetch(url, {cache: 'no-store', redirect: 'manual', signal: AbortSignal.timeout(PATIENCE_MILLIS), ...options});
  } catch {
    throw new Failure('The application does not answer.');
  }
}

const isDenied = response => response.type === 'opaqueredirect' || response.status === 401 || response.status === 403;

async function json(response) {
  if (response.status === 403) throw new Failure('You are not allowed to do this.');
  if (isDenied(response)) throw new Failure('You are signed out. Reload the page to sign in.');
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  const explained = body?.error && (response.status === 400 || response.status === 404) && !body.status;
  throw new Failure(explained ? body.error : `The application answered with status ${response.status}.`, body?.setting);
}

export async function readPools() {
  const body = await json(await send(ENDPOINT, {headers: {Accept: 'application/json'}}));
  return Object.values(body.pools);
}

/** POSTs the changes, or with none DELETEs all overrides. Returns the pool as it then is. */
export async function writePool(name, changes) {
  const offer = (await send(`${HERE}/csrf`)).headers;
  const header = offer.get('X-Csrf-Header');
  const attempt = token => send(`${ENDPOINT}/${encodeURIComponent(name)}`, {
    method: changes ? 'POST' : 'DELETE',
    headers: {Accept: 'application/json', 'Content-Type': 'application/json', ...(header && {[header]: token})},
    body: changes && JSON.stringify(changes),
  });
  const response = await attempt(offer.get('X-Csrf-Value'));
  // Spring Security's setup for single-page apps takes the cookie's token in a header, and not the masked one.
  const cookie = document.cookie.match(/(?:^|; )XSRF-TOKEN=([^;]*)/);
  return json(header && cookie && isDenied(response) ? await attempt(decodeURIComponent(cookie[1])) : response);
}
