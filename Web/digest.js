// SHA-256 and its HMAC. Browsers withhold `crypto.subtle` from pages that are served over plain HTTP.

const primes = Array.from({ length: 310 }, (_, index) => index + 2).filter((number, _, numbers) =>
  numbers.every((divisor) => divisor >= number || number % divisor),
);
const getFractionBits = (/** @type {number} */ root) => ((root % 1) * 2 ** 32) | 0;
const roundConstants = primes.map((prime) => getFractionBits(Math.cbrt(prime)));
const initialHash = primes.slice(0, 8).map((prime) => getFractionBits(Math.sqrt(prime)));
const blockSize = 64;

const rotateRight = (/** @type {number} */ word, /** @type {number} */ count) =>
  (word >>> count) | (word << (32 - count));
const encodeUTF8 = (/** @type {string} */ text) => [...new TextEncoder().encode(text)];
const encodeHex = (/** @type {number[]} */ bytes) => bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * The algorithm of FIPS 180-4, with its names for the working variables.
 * @param {number[]} bytes
 */
function hashBytes(bytes) {
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / blockSize) * blockSize);
  padded.set([...bytes, 0x80]);
  const message = new DataView(padded.buffer);
  message.setUint32(padded.length - 4, bytes.length * 8);
  let hash = initialHash;
  for (let start = 0; start < padded.length; start += blockSize) {
    const schedule = Array.from({ length: 16 }, (_, index) => message.getInt32(start + 4 * index));
    let variables = hash;
    roundConstants.forEach((constant, round) => {
      const early = schedule[round + 1];
      const late = schedule[round + 14];
      const sigma0 = rotateRight(early, 7) ^ rotateRight(early, 18) ^ (early >>> 3);
      const sigma1 = rotateRight(late, 17) ^ rotateRight(late, 19) ^ (late >>> 10);
      schedule.push((schedule[round] + sigma0 + schedule[round + 9] + sigma1) | 0);
      const [a, b, c, d, e, f, g, h] = variables;
      const sum0 = rotateRight(a, 2) ^ rotateRight(a, 13) ^ rotateRight(a, 22);
      const sum1 = rotateRight(e, 6) ^ rotateRight(e, 11) ^ rotateRight(e, 25);
      const t1 = h + sum1 + ((e & f) ^ (~e & g)) + constant + schedule[round];
      const t2 = sum0 + ((a & b) ^ (a & c) ^ (b & c));
      variables = [(t1 + t2) | 0, a, b, c, (d + t1) | 0, e, f, g];
    });
    hash = hash.map((word, index) => (word + variables[index]) | 0);
  }
  return hash.flatMap((word) => [24, 16, 8, 0].map((shift) => (word >>> shift) & 0xff));
}

export const computeSHA256 = (/** @type {string} */ text) => encodeHex(hashBytes(encodeUTF8(text)));

/**
 * @param {string} text
 * @param {string} key At most `blockSize` bytes.
 */
export function computeHMAC(text, key) {
  const keyBytes = encodeUTF8(key);
  const padKey = (/** @type {number} */ mask) =>
    Array.from({ length: blockSize }, (_, index) => (keyBytes[index] || 0) ^ mask);
  return encodeHex(hashBytes([...padKey(0x5c), ...hashBytes([...padKey(0x36), ...encodeUTF8(text)])]));
}

export const makeNonce = () => encodeHex([...crypto.getRandomValues(new Uint8Array(16))]);
