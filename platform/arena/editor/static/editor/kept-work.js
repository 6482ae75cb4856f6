// Work that the site has yet to get, in the browser's storage. Each tab has its own, so none overwrites another's.
export class KeptWork {
  constructor(prefix) {
    this.prefix = prefix;
  }

  /** The newest first. */
  all() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
      const entries = keys.map((key) => ({ at: 0, ...JSON.parse(localStorage.getItem(key)), writer: key.slice(this.prefix.length) }));
      return entries.sort((one, other) => other.at - one.at);
    } catch {
      return []; // the browser allows no storage
    }
  }

  /** Returns whether it could be kept. */
  put(writer, work) {
    try {
      localStorage.setItem(this.prefix + writer, JSON.stringify({ ...work, at: Date.now() }));
      return true;
    } catch {
      return false;
    }
  }

  forget({ writer }) {
    try {
      localStorage.removeItem(this.prefix + writer);
    } catch { /* nothing was kept */ }
  }
}
