import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { test as base, expect, type Page } from "@playwright/test";

const binary = join(import.meta.dirname, "../../../bin/turnlog");
const assistant = pathToFileURL(join(import.meta.dirname, "assistant.mjs"));
const stage = pathToFileURL(join(import.meta.dirname, "stage.mjs"));

export interface Stage {
  task: string;
  mode: string;
  attempt: number;
  prompt: string;
  say(text: string): void;
  think(text: string): void;
  tool(name: string, input: object, output?: string, failed?: boolean): void;
  write(path: string, content: string): void;
  callTurnlog(tool: string, input: object): Promise<void>;
  until(signal: string): Promise<void>;
}

export interface Assistant extends Pick<Stage, "prompt" | "say" | "until"> {
  call(tool: string, input?: object): Promise<object>;
  propose(summary: string, ...ops: object[]): Promise<void>;
}

/** A person with a home, a repository, and a real server on a private database. */
export class Turnlog {
  readonly home: string;
  readonly repo: string;
  private readonly env: NodeJS.ProcessEnv;
  private server?: ChildProcess;
  private address = "127.0.0.1:0";

  constructor(private readonly root: string) {
    this.home = join(root, "home");
    this.repo = join(root, "storefront");
    const PATH = `${join(root, "bin")}:${process.env.PATH}`;
    this.env = { PATH, HOME: root, GIT_CONFIG_NOSYSTEM: "1", TURNLOG_HOME: this.home, NOTES: root };
  }

  get url() {
    return `http://${this.address}`;
  }

  async setUp() {
    await mkdir(this.home);
    await mkdir(this.repo);
    await this.git("init", "--initial-branch=main");
    await this.git("config", "user.name", "Test");
    await this.git("config", "user.email", "test@example.com");
    await this.commit({ "README.md": "hello\n" });
    await this.agent(({ task, write }) => write(`${task}.txt`, `${task}\n`));
    const command = JSON.stringify([process.execPath, join(this.root, "agent.mjs")]);
    const config = `default_agent = "scripted"\n[agents.scripted]\ncommand = ${command}\nprotocol = "claude-json"\n`;
    const acp = JSON.stringify([process.execPath, join(this.root, "assistant.mjs")]);
    await writeFile(
      join(this.home, "config.toml"),
      `${config}[agents.assistant]\ncommand = ${acp}\nprotocol = "acp"\n`,
    );
    await this.serve();
  }

  /** Starts the server, at the address that it had before, if any. */
  async serve() {
    const server = spawn(binary, ["serve", "--listen", this.address], {
      env: this.env,
      stdio: ["ignore", "ignore", "pipe"],
    });
    this.server = server;
    this.address = await new Promise((serving, failed) => {
      let said = "";
      server.on("exit", () => failed(new Error(`the server ended: ${said}`)));
      server.stderr.on("data", (more) => {
        said += more;
        const address = said.match(/msg=serving url=http:\/\/(\S+) /)?.[1];
        if (address) serving(address);
      });
    });
  }

  async crash() {
    this.server?.kill("SIGKILL");
    await once(this.server as ChildProcess, "exit");
  }

  private async exec(program: string, args: string[], more?: NodeJS.ProcessEnv) {
    return (
      await promisify(execFile)(program, args, { cwd: this.repo, env: { ...this.env, ...more }, maxBuffer: 64 << 20 })
    ).stdout.trim();
  }

  git = (...args: string[]) => this.exec("git", args);
  cli = async (...args: string[]) => JSON.parse(await this.exec(binary, [...args, "--json"]));
  read = (path: string) => readFile(join(this.repo, path), "utf8");
  signal = (name: string) => writeFile(join(this.root, name), "");

  /** Sets what the agent does in each turn. The script runs in a process of its own, so it can use only its argument. */
  agent(script: (stage: Stage) => unknown) {
    return writeFile(join(this.root, "agent.mjs"), `import { play } from "${stage}";\nawait play(${script});\n`);
  }

  /** The same for the agent named assistant, which speaks ACP. */
  assistant(script: (assistant: Assistant) => unknown) {
    return writeFile(join(this.root, "assistant.mjs"), `import { assist } from "${assistant}";\nassist(${script});\n`);
  }

  /** Gives the repository a remote, and a stand-in for gh that answers with this address. */
  async forge(pullRequest: string) {
    await this.git("clone", "--bare", ".", join(this.root, "origin.git"));
    await this.git("remote", "add", "origin", join(this.root, "origin.git"));
    await mkdir(join(this.root, "bin"));
    const gh = `#!/bin/sh\n[ "$1" = pr ] || exit 0\ncat >/dev/null\necho "$@" >"$NOTES/gh"\necho ${pullRequest}\n`;
    await writeFile(join(this.root, "bin/gh"), gh, { mode: 0o755 });
  }

  /** What the assistant has been told, turn by turn. */
  async prompts(): Promise<string[]> {
    const lines = (await readFile(join(this.root, "prompts"), "utf8")).trim().split("\n");
    return lines.map((line) => JSON.parse(line));
  }

  async commit(files: Record<string, string>) {
    for (const [path, content] of Object.entries(files)) {
      await mkdir(dirname(join(this.repo, path)), { recursive: true });
      await writeFile(join(this.repo, path), content);
    }
    await this.git("add", "--all");
    await this.git("commit", "--message", "Add files");
  }

  /** Starts a run, and returns at once. */
  async start(planText: string, ...flags: string[]) {
    const path = join(this.root, `${crypto.randomUUID()}.md`);
    await writeFile(path, planText);
    await this.cli("run", path, "--detach", ...flags);
  }

  async open(page: Page, target = "/") {
    await page.goto((await this.cli("open", target)).url);
  }

  /** The same for the person that a named token stands for. */
  async openWith(token: string, page: Page, target: string) {
    const said = await this.exec(binary, ["open", target, "--json"], { TURNLOG_URL: this.url, TURNLOG_TOKEN: token });
    await page.goto(JSON.parse(said).url);
  }
}

/** A plan whose tasks are each a title, then the numbers of those that it waits for: "Use it < 1, 2". */
export function plan(title: string, ...tasks: string[]) {
  const sections = tasks.map((task, index) => {
    const [name, deps = "none"] = task.split(" < ");
    return `### Task ${index + 1}: ${name}\n\n**Blocked by:** ${deps}\n\nDo as the title says.\n`;
  });
  return [`# ${title}\n`, ...sections].join("\n");
}

export const test = base.extend<{ turnlog: Turnlog }>({
  turnlog: async ({ context }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error().stack)));
    context.on("console", (line) => /Content.Security.Policy/.test(line.text()) && faults.push(line.text()));

    const root = await realpath(await mkdtemp(join(tmpdir(), "turnlog-web-")));
    const turnlog = new Turnlog(root);
    try {
      await turnlog.setUp();
      await use(turnlog);
    } finally {
      await turnlog.cli("stop");
      await rm(root, { recursive: true });
    }
    expect(faults, "no script fails, and none offends the content security policy").toEqual([]);
  },
});
