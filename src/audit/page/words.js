// Messages and numbers in the reader's language.

/** @import { Frame, Lang, Value } from "./types.js" */

/** @type {{lang: Lang, words: Frame["words"]}} */
export const speech = { lang: "en", words: { en: {}, zh: {} } };

/**
 * A message with its placeholders filled, or undefined where there is none.
 * @param {string} key
 * @param {Record<string, string | number>} [args]
 */
export function sayIfKnown(key, args = {}) {
  return speech.words[speech.lang][key]?.replace(/\{(\w+)\}/g, (whole, name) => {
    const value = args[name] ?? whole;
    return typeof value === "number" ? number(value) : value;
  });
}

/**
 * @param {string} key
 * @param {Record<string, string | number>} [args]
 */
export function say(key, args) {
  return sayIfKnown(key, args) ?? key;
}

/** @param {number} count */
export function number(count) {
  return count.toLocaleString(speech.lang);
}

/** @param {Value | null | undefined} value */
export function plain(value) {
  if (Array.isArray(value)) return value.join(", ");
  return value && typeof value === "object" ? JSON.stringify(value) : String(value ?? "–");
}

/**
 * In the reader's time zone.
 * @param {string | number} time
 * @param {Intl.DateTimeFormatOptions} [style]
 */
export function when(time, style = { dateStyle: "medium", timeStyle: "short" }) {
  return new Date(time).toLocaleString(speech.lang, style);
}
