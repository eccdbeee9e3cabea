import { setTimeout as sleep } from "node:timers/promises";

/** Milliseconds since `epoch` on the machine's monotonic clock, which all its processes share. */
export class Clock {
  constructor(epoch = machineTime()) {
    this.epoch = epoch;
    // The second reading is the quick one.
    performance.now();
    this.offset = machineTime() - performance.now() - epoch;
  }

  now() {
    return performance.now() + this.offset;
  }

  async reach(time) {
    if (time > this.now()) await sleep(time - this.now());
  }
}

function machineTime() {
  return Number(process.hrtime.bigint()) / 1e6;
}
