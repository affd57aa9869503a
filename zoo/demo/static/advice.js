// What to tell the user in place of a recall. It is a `mistake` unless the input is only unfinished.
export class Advice extends Error {
  constructor(message, { mistake = true } = {}) {
    super(message);
    this.mistake = mistake;
  }
}
