// Loaded before every JavaScript program. It stands in for what Node would read from /proc and /dev,
// which the sandbox hides, and tells nothing about the host.
"use strict";
const fs = require("fs");
const os = require("os");
const threads = require("worker_threads");

// From Node 24, each thread sets 512 MiB aside for compiled code, which the kernel's limit on memory counts.
threads.Worker = class Worker extends threads.Worker {
  constructor(file, options = {}) {
    super(file, { ...options, resourceLimits: { codeRangeSizeMb: 32, ...options.resourceLimits } });
  }
};

if (process.env.BOTS_SANDBOX) {
  const STDIN = "/dev/stdin";
  const { open, openSync, readFile, readFileSync } = fs;
  fs.open = (path, ...rest) => (path === STDIN ? process.nextTick(rest.at(-1), null, 0) : open(path, ...rest));
  fs.openSync = (path, ...rest) => (path === STDIN ? 0 : openSync(path, ...rest));
  fs.readFile = (path, ...rest) => readFile(path === STDIN ? 0 : path, ...rest);
  fs.readFileSync = (path, ...rest) => readFileSync(path === STDIN ? 0 : path, ...rest);

  // A bot's threads share one clock, so one core is the truth.
  os.cpus = () => [{ model: "sandbox", speed: 0, times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 } }];

  process.memoryUsage = () => {
    const heap = require("v8").getHeapStatistics();
    const external = heap.external_memory;
    const rss = heap.total_physical_size + external;
    return { rss, heapTotal: heap.total_heap_size, heapUsed: heap.used_heap_size, external, arrayBuffers: external };
  };
  process.memoryUsage.rss = () => process.memoryUsage().rss;
}
