// The limits that a page shares with its worker.
export const LONGEST_TEXT = 80; // typed on a phone
export const LONGEST_REFUSAL = 160;
