// What concerns the whole application: its findings, the connection to it, and its restarts.

import {SignedOut} from './api.js';
import {byId, setOptional, setText} from './dom.js';
import {allowLeaving} from './drafts.js';
import {moment, plural} from './format.js';
import {severityOf} from './kinds.js';
import {addressOf} from './route.js';
import {recall, remember} from './session.js';

let readAt;
let started = recall('started');

// A login form returns to the page without its fragment.
if (recall('signedOutAt') && !location.hash) history.replaceState(null, '', recall('signedOutAt'));
remember('signedOutAt', null);

export function showHeader(overview, name) {
  const [worst] = overview.executors;
  const findings = overview.executors.flatMap(executor => executor.findings).length;
  document.title = `${findings ? `(${findings}) ` : ''}${name && `${name} · `}Pools`;
  setOptional(byId('total'), findings && plural(findings, 'finding'));
  if (findings) {
    byId('total').className = `total ${severityOf(worst.findings[0])}`;
    byId('total').href = addressOf(worst.name);
  }
  if (started && started !== overview.started) {
    byId('restart').hidden = false;
    setText(byId('restart-when'), moment(overview.started));
  }
  started = overview.started;
  remember('started', started);
}

export function showConnection(failure) {
  const signedOut = failure instanceof SignedOut;
  document.body.classList.toggle('offline', Boolean(failure));
  byId('lost').hidden = !failure;
  byId('sign-in').hidden = !signedOut;
  byId('connection').className = `connection ${failure ? 'bad' : 'good'}`;
  setText(byId('connection'), signedOut ? 'Signed out' : failure ? 'Offline' : 'Live');
  if (signedOut || !failure) remember('signedOutAt', signedOut ? location.hash : null);
  if (failure) {
    setText(byId('lost-why'), failure.message);
    setText(byId('lost-since'), `${readAt ? `These figures are from ${moment(readAt)}. ` : ''}${signedOut ? '' : 'Trying again…'}`);
  } else {
    readAt = Date.now();
  }
}

byId('sign-in').addEventListener('click', () => {
  allowLeaving();
  location.reload();
});
byId('restart-seen').addEventListener('click', () => byId('restart').hidden = true);
byId('total').addEventListener('click', () => scrollTo(0, 0));
