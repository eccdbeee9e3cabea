// The calls that await an answer, by id. A Map would do, but under this churn its discarded
// tables keep finished calls alive, and double what reaches the old generation.

const ID_RANGE = 2 ** 30;

export class OpenCalls<Call extends { readonly id: number }> {
  size = 0;
  /** Each call lies at its id, modulo the length. */
  #slots = emptySlots<Call>(16);
  #lastId = 0;

  /** An id that has not been used lately, and whose slot is free. */
  nextId(): number {
    if (this.size * 2 >= this.#slots.length) this.#grow();
    do this.#lastId = (this.#lastId % ID_RANGE) + 1;
    while (this.#slots[this.#slot(this.#lastId)]);
    return this.#lastId;
  }

  add(call: Call): void {
    this.#slots[this.#slot(call.id)] = call;
    this.size++;
  }

  get(id: number): Call | undefined {
    const call = this.#slots[this.#slot(id)];
    return call?.id === id ? call : undefined;
  }

  /** The call must be open. */
  delete(call: Call): void {
    this.#slots[this.#slot(call.id)] = undefined;
    this.size--;
  }

  all(): Call[] {
    return this.#slots.filter((call) => call !== undefined);
  }

  oldestFirst(): Call[] {
    const age = ({ id }: Call) => (this.#lastId - id + ID_RANGE) % ID_RANGE;
    return this.all().sort((a, b) => age(b) - age(a));
  }

  #slot(id: number): number {
    return id & (this.#slots.length - 1);
  }

  #grow(): void {
    const calls = this.all();
    this.#slots = emptySlots(this.#slots.length * 2);
    for (const call of calls) this.#slots[this.#slot(call.id)] = call;
  }
}

function emptySlots<Call>(length: number): (Call | undefined)[] {
  return new Array<Call | undefined>(length).fill(undefined);
}
