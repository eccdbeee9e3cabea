import { appendFileSync, openSync } from "node:fs";

const BUFFER_LENGTH = 32_768;

/** Appends lines. `unbuffered` is for a process that may be killed. */
export class LineFile {
  #buffer = "";

  constructor(path, unbuffered) {
    this.descriptor = openSync(path, "a");
    this.unbuffered = unbuffered;
  }

  write(line) {
    this.#buffer += `${line}\n`;
    if (this.unbuffered || this.#buffer.length > BUFFER_LENGTH) this.flush();
  }

  flush() {
    appendFileSync(this.descriptor, this.#buffer);
    this.#buffer = "";
  }
}
