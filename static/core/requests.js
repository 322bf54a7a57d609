// Every script makes its HTTP requests through this module. Only a 2xx answer is a success: a redirect is a failure
// like any other. Where the site would send a person to the sign-in page, it answers a script with 401.

const TIMEOUT_MS = 20_000;
const UNREACHABLE = "The site cannot be reached. Check the connection, and try again.";
const MOVED = "This page is out of date. Reload it, and try again.";

/** A request that did not succeed. Its message is fit to show, and `status` is 0 if no answer came. */
export class RequestFailed extends Error {
  constructor(message, status = 0, body = {}) {
    super(message);
    this.status = status;
    this.body = body;
  }

  /** Whether the site was unreachable or busy, so that the same request may succeed later. */
  get isTemporary() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

/** Like `fetch`, but it throws `RequestFailed` unless the answer is a success. */
export async function request(url, options = {}) {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), TIMEOUT_MS);
  const headers = { "X-Requested-With": "fetch", ...options.headers };
  const response = await fetch(url, { ...options, headers, redirect: "manual", signal: timeout.signal }).catch(
    () => null,
  );
  clearTimeout(timer);
  if (!response) throw new RequestFailed(UNREACHABLE);
  if (response.type === "opaqueredirect") throw new RequestFailed(MOVED, 302);
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  const fallback = response.status >= 500 ? UNREACHABLE : "The site refused this. Reload the page, and try again.";
  throw new RequestFailed(body.detail ?? fallback, response.status, body);
}

/** Sends a form without leaving the page. Its view must answer a script with 204 or JSON, and not with a redirect. */
export function sendForm(form, button) {
  const body = new FormData(form);
  if (button?.name) body.append(button.name, button.value);
  return request(form.getAttribute("action") ?? location.href, { method: "POST", body });
}
