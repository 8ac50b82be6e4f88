// Who is using the pages, and what their role allows.

import { isRefusal, TOKEN, UNAUTHENTICATED, UNIMPLEMENTED, users } from "./api.js";

/** It is known before any page is shown. Without users, everyone is an admin with no name. */
export const caller = { name: "", isLetIn: false, isSignedIn: false, isPlayer: false, isAdmin: false };

export async function identify() {
  try {
    const { name, role } = (await users("GetCaller")).user;
    const [isAdmin, isSignedIn] = [role === "ROLE_ADMIN", localStorage.getItem(TOKEN) !== null];
    Object.assign(caller, { name, isLetIn: true, isSignedIn, isPlayer: isAdmin || role === "ROLE_PLAYER", isAdmin });
  } catch (error) {
    // An older arena has no users.
    if (isRefusal(error, UNIMPLEMENTED)) Object.assign(caller, { isLetIn: true, isPlayer: true, isAdmin: true });
    else if (!isRefusal(error, UNAUTHENTICATED)) throw error;
  }
}

/** Where to sign in, and then come back. */
export const signInAddress = () => `/sign-in?${new URLSearchParams({ then: location.pathname + location.search })}`;
