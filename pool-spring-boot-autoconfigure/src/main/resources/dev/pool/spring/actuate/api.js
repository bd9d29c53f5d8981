// The endpoint is one level above the page, wherever a context path, a port or a proxy has put both.

const HERE = location.origin + location.pathname.replace(/\/[^/]*$/, '');
const ENDPOINT = HERE.replace(/\/[^/]*$/, '');
const READ_MILLIS = 5000;
const WRITE_MILLIS = 60_000;

/** The second header keeps Spring Security from opening the browser's password dialog on each poll. */
const HEADERS = {Accept: 'application/json', 'X-Requested-With': 'XMLHttpRequest'};

/** Its message is for the user. `body` is what the server explained, if anything. */
export class Failure extends Error {
  constructor(message, status, body = {}) {
    super(message);
    this.status = status;
    this.body = body;
  }
}

export class SignedOut extends Failure {}

/** A write that was sent and got no answer. It may have been applied. */
export class Unanswered extends Failure {}

async function send(url, millis, options = {}) {
  try {
    return await fetch(url, {cache: 'no-store', redirect: 'manual', headers: HEADERS, signal: AbortSignal.timeout(millis), ...options});
  } catch {
    throw new (options.method ? Unanswered : Failure)('The application does not answer.');
  }
}

const isSignedOut = response => response.type === 'opaqueredirect' || response.status === 401;

async function json(response) {
  const {status} = response;
  if (status === 403) throw new Failure('You are not allowed to do this.', status);
  if (isSignedOut(response)) throw new SignedOut('You are signed out.');
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  if (body?.error && !body.status) throw new Failure(body.error, status, body);
  throw new Failure(`The application answered with status ${status}.`, status);
}

const pathOf = name => `${ENDPOINT}/${encodeURIComponent(name)}`;
const read = async url => json(await send(url, READ_MILLIS));

export const readOverview = () => read(`${ENDPOINT}?view=overview`);

export const readSeries = (name, query) => read(`${pathOf(name)}/series?${new URLSearchParams(query)}`);

let writesEnded = 0;

/** Reads again if a write ends meanwhile, so that no older state is shown after the write's own answer. */
export async function readPool(name) {
  const before = writesEnded;
  const pool = await read(pathOf(name));
  return before === writesEnded ? pool : readPool(name);
}

/** A POST sends the fields as JSON, and a DELETE as a query. Returns the pool as it then is. */
export async function writePool(name, method, fields) {
  const offer = await send(`${HERE}/csrf`, WRITE_MILLIS, {headers: {...HEADERS, Accept: '*/*'}});
  if (isSignedOut(offer)) throw new SignedOut('You are signed out.');
  const header = offer.headers.get('X-Csrf-Header');
  const attempt = token => send(pathOf(name) + (method === 'DELETE' ? `?${new URLSearchParams(fields)}` : ''), WRITE_MILLIS, {
    method,
    headers: {...HEADERS, 'Content-Type': 'application/json', ...(header && {[header]: token})},
    body: method === 'POST' ? JSON.stringify(fields) : undefined,
  });
  try {
    let response = await attempt(offer.headers.get('X-Csrf-Value'));
    // Spring Security's setup for single-page apps takes the cookie's token in a header, and not the masked one.
    const cookie = document.cookie.match(/(?:^|; )XSRF-TOKEN=([^;]*)/);
    if (header && cookie && (isSignedOut(response) || response.status === 403)) response = await attempt(decodeURIComponent(cookie[1]));
    if (response.status === 502 || response.status === 504) throw new Unanswered('A proxy gave up waiting.');
    return await json(response).catch(failure => {
      throw response.ok ? new Unanswered('The answer broke off.') : failure;
    });
  } finally {
    writesEnded++;
  }
}
