// Who this tab is: the token and the name from the link's fragment, and a session of its own.

import { keep, recall, recallText } from "../storage";

export const LONGEST_NAME = 24;
const SESSION_BYTES = 16;

export interface Identity {
  token: string;
  name: string;
  /** A secret that gets this tab its seat back after a reload or a dropped connection. */
  session: string;
}

/** The token stays in the address, so that the link can be reloaded or copied into a second tab. */
export function readIdentity(): Identity {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const token = fragment.get("token") || recallText("token", "sessionStorage");
  keep("token", token, "sessionStorage");
  // The last name given in this browser is only what a new tab starts with.
  const kept = recall("name", "sessionStorage");
  const name = tidyName(fragment.get("name") ?? (typeof kept === "string" ? kept : recallText("name")));
  keep("name", name, "sessionStorage");
  const session = recallText("session", "sessionStorage") || newSession();
  return { token: token.slice(0, 200), name, session };
}

/** From its next load on, this tab is a new player. */
export function newSession(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(SESSION_BYTES));
  const session = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  keep("session", session, "sessionStorage");
  return session;
}

export function keepName(name: string): void {
  keep("name", name);
  keep("name", name, "sessionStorage");
  const fragment = new URLSearchParams(location.hash.slice(1));
  fragment.delete("name");
  history.replaceState(null, "", `#${fragment}`);
}

export function tidyName(name: string): string {
  return [...name.trim()].slice(0, LONGEST_NAME).join("");
}

export function assetUrl(path: string, token: string): string {
  const url = new URL(path, location.origin);
  url.searchParams.set("token", token);
  return url.href;
}
