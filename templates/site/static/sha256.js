// SHA-256 (FIPS 180-4) and its HMAC. Browsers withhold their own from a page that is served over plain http.
(() => {
  const primes = [];
  for (let n = 2; primes.length < 64; n++) {
    if (primes.every((prime) => n % prime)) primes.push(n);
  }
  const fraction = (root) => ((root % 1) * 2 ** 32) | 0;
  const START = primes.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)));
  const ROUNDS = primes.map((prime) => fraction(Math.cbrt(prime)));
  const rotated = (word, bits) => (word >>> bits) | (word << (32 - bits));

  function sha256(bytes) {
    const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
    padded.set(bytes);
    padded[bytes.length] = 0x80;
    const blocks = new DataView(padded.buffer);
    blocks.setUint32(padded.length - 4, bytes.length * 8);
    let state = START;
    for (let at = 0; at < padded.length; at += 64) {
      const words = Array.from({ length: 16 }, (_, n) => blocks.getInt32(at + 4 * n));
      for (let n = 16; n < 64; n++) {
        const [early, late] = [words[n - 15], words[n - 2]];
        const s0 = rotated(early, 7) ^ rotated(early, 18) ^ (early >>> 3);
        const s1 = rotated(late, 17) ^ rotated(late, 19) ^ (late >>> 10);
        words[n] = (words[n - 16] + s0 + words[n - 7] + s1) | 0;
      }
      const mixed = ROUNDS.reduce(([a, b, c, d, e, f, g, h], constant, n) => {
        const t1 = h + (rotated(e, 6) ^ rotated(e, 11) ^ rotated(e, 25)) + ((e & f) ^ (~e & g)) + constant + words[n];
        const t2 = (rotated(a, 2) ^ rotated(a, 13) ^ rotated(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        return [(t1 + t2) | 0, a, b, c, (d + t1) | 0, e, f, g];
      }, state);
      state = state.map((word, n) => (word + mixed[n]) | 0);
    }
    return Uint8Array.from(state.flatMap((word) => [word >>> 24, word >>> 16, word >>> 8, word]));
  }

  function hmac(key, message) {
    const block = new Uint8Array(64);
    block.set(key.length > 64 ? sha256(key) : key);
    const keyed = (pad, bytes) => sha256(Uint8Array.from([...block.map((byte) => byte ^ pad), ...bytes]));
    return keyed(0x5c, keyed(0x36, message));
  }

  globalThis.hashing = { sha256, hmac };
})();
