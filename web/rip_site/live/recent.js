/** A map that keeps only its latest entries, so that nobody can make it grow without end. */
export class Recent extends Map {
  constructor(most) {
    super();
    this.most = most;
  }

  set(key, value) {
    this.delete(key);
    if (this.size >= this.most) this.delete(this.keys().next().value);
    return super.set(key, value);
  }

  /** Keeps the key, and says whether it is new. */
  isNew(key) {
    return !this.has(key) && Boolean(this.set(key, true));
  }
}
