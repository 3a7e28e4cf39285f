// A listener's likes and skips, in the time of day of their own clock.

import { call } from "../api.js";

export const hour = () => new Date().getHours();
const address = (track) => `/api/v1/music/likes/${track}/`;

/** `liked` is true, false for a skip, or null to forget. Resolves to whether it was stored. */
export async function react(track, liked) {
  const request = liked === null ? call("DELETE", address(track)) : call("PUT", address(track), { liked, hour: hour() });
  return (await request.catch(() => null))?.ok ?? false;
}
