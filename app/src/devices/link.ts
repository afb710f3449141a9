import { signal } from "@preact/signals";

export const JOIN_MARK = "#join=";
export const JOIN_PATH = "/join";

/** The invitation that the app was opened with, if it was. It is used only once the person taps Join. */
export const joinLink = signal("");
