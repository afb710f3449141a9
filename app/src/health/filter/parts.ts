/** In base64, this fits a sealed message with room for the other fields. */
export const PART_SIZE = 144_000;
export const MAX_PARTS = 600;
