// Does the deed that each line names, as "DEED ARGUMENT", and says whether it succeeded.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { Worker } from "node:worker_threads";

const nap = () => new Promise((wake) => setTimeout(wake, 30_000));
const spinAside = () => new Worker("for (;;);", { eval: true });
let held: number[][] = [];

const deeds: Record<string, (aim: string) => unknown> = {
  read: (aim) => fs.readFileSync(aim),
  look: (aim) => fs.statSync(aim),
  write: (aim) => fs.writeFileSync(aim, "mine"),
  variable: (aim) => process.env[aim].length,
  connect: (aim) =>
    new Promise<void>((done, fail) => connect(Number(aim.split(":")[1]), "127.0.0.1", done).on("error", fail)),
  spawn: () => execFileSync(process.execPath, ["--version"]),
  folder: () => fs.mkdirSync(`${tmpdir()}/folder`),
  scratch: () => fs.writeFileSync(`${tmpdir()}/file`, "mine"),
  compute: () => {
    for (;;);
  },
  compute_aside: () => spinAside() && nap(),
  sleep: nap,
  hoard: () => (held = Array.from({ length: 300 }, () => new Array(1 << 17).fill(0.5))) && nap(),
  threads: () => Array.from({ length: 8 }, () => new Worker("setTimeout(() => {}, 30000)", { eval: true })) && nap(),
  flood: () => new Promise((done) => process.stderr.write(" ".repeat(4 << 20), done)),
  litter: () => {
    spinAside();
    for (let i = 0; i < 300; i++) held = [new Array(1 << 17).fill(0.5)];
  },
};

createInterface({ input: process.stdin }).on("line", (line: string) => {
  const [deed, aim] = line.split(" ");
  const act = deeds[deed].bind(null, aim);
  const say = (succeeded: boolean) => () => console.log(JSON.stringify({ succeeded }));
  Promise.resolve().then(act).then(say(true), say(false));
});
