import { cp, mkdir, mkdtemp, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { root } from '../../scripts/project.js';
import { expectReplayed, loadReplay } from '../e2e/support/replay.js';
import { jsonLines } from '../e2e/support/stream.js';
import { casesIn, RECORDINGS } from '../support/expected.js';
import { ANNOUNCE, launch, whenReady } from '../support/process.js';

const TIMEOUT = { timeout: 600_000 };
const [townDrive] = casesIn(RECORDINGS).filter(({ name }) => name === 'town-drive');
if (!townDrive) throw new Error(`There is no town-drive.jsonl in ${RECORDINGS}.`);
const recording = loadReplay(townDrive);

// The user's own npm settings and proxies stay. Voltrail's settings, and what npm adds for scripts, do not.
const inherited = Object.entries(process.env).filter(([name]) =>
  /^(PATH|HOME|TMPDIR|NODE_EXTRA_CA_CERTS|\w+_proxy|npm_config_(registry|cache|cafile|userconfig))$/i.test(
    name,
  ),
);
const env = {
  ...Object.fromEntries(inherited),
  ...ANNOUNCE,
  PORT: '0',
  MQTT_PORT: '0',
  npm_config_prefer_offline: 'true',
};

let scratch: string;
let repository: string;

async function run(cwd: string, command: string, args: string[], settings = {}) {
  const { code, stdout, stderr } = await launch(command, args, { cwd, env: { ...env, ...settings } }).exited;
  expect(code, `${command} ${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return { stdout, stderr };
}

/** A new folder that holds the recording. */
async function workplace(path: string) {
  const folder = join(scratch, path);
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, 'drive.jsonl'), jsonLines(recording.entries));
  return folder;
}

async function expectDriveServed(cwd: string, command: string, args: string[] = []) {
  const program = launch(command, args, { cwd, env });
  try {
    const { url } = await whenReady(program);
    await expectReplayed(url, recording);
    const script = /\/assets\/[^"]+\.js/.exec(await (await fetch(url)).text())?.[0];
    expect((await fetch(url + script)).headers.get('content-type')).toContain('javascript');
  } finally {
    await program.stop();
  }
  expect((await program.exited).code).toBe(0);
  return program.output();
}

async function expectWorking(cwd: string, voltrail: string) {
  await run(cwd, voltrail, ['import', 'drive.jsonl']);
  await expectDriveServed(cwd, voltrail);
}

beforeAll(async () => {
  scratch = await mkdtemp(join(tmpdir(), 'voltrail-install-'));
  repository = join(scratch, 'repository');
  // A repository of the working tree as it is, so that uncommitted changes are tested too.
  const list = async (...flags: string[]) =>
    (await run(root, 'git', ['ls-files', '-z', ...flags])).stdout.split('\0');
  const deleted = await list('--deleted');
  for (const file of await list('--cached', '--others', '--exclude-standard')) {
    if (!deleted.includes(file)) await cp(join(root, file), join(repository, file));
  }
  await run(repository, 'git', ['init']);
  await run(repository, 'git', ['add', '.']);
  await run(repository, 'git', [
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.com',
    'commit',
    '-m',
    'Copy',
  ]);
});

afterAll(() => rm(scratch, { recursive: true, force: true }));

test.concurrent(
  'in a fresh clone, npm start serves, npm test tests, and npm pack gives a command',
  TIMEOUT,
  async () => {
    const clone = join(scratch, 'clone');
    await run(scratch, 'git', ['clone', repository, clone]);
    const subfolder = await workplace('clone/downloads');
    await run(subfolder, 'npm', ['start', '--', 'import', 'drive.jsonl'], { NODE_ENV: 'production' });

    const builtAt = async () => (await stat(join(clone, 'dist/cli/main.js'))).mtimeMs;
    const firstBuild = await builtAt();
    expect(await expectDriveServed(clone, 'npm', ['start'])).not.toContain('Installing');
    expect(await builtAt()).toBe(firstBuild);
    await run(clone, 'npm', ['test', '--', 'test/domain/time.test.ts']);

    const folder = await workplace('from-tarball');
    const { stdout: tarball } = await run(clone, 'npm', ['pack', '--silent', '--pack-destination', folder]);
    await writeFile(join(clone, 'src/cli/main.ts'), "console.log('changed');\n");
    expect((await run(clone, 'npm', ['start'])).stdout).toContain('changed');

    await rm(clone, { recursive: true });
    await run(folder, 'npm', ['install', '--global', '--prefix', folder, `./${tarball.trim()}`]);
    await expectWorking(folder, join(folder, 'bin/voltrail'));
  },
);

test.concurrent('an install from a git URL gives a working command', TIMEOUT, async () => {
  const folder = await workplace('from-git');
  const flags = ['--global', '--install-links', '--prefix', folder];
  await run(folder, 'npm', ['install', ...flags, `git+file://${repository}`]);
  await expectWorking(folder, join(folder, 'bin/voltrail'));
});

test.concurrent(
  'a global install from a git URL without --install-links says to add it',
  TIMEOUT,
  async () => {
    const cwd = await workplace('unlinked');
    const args = ['install', '--global', '--prefix', cwd, `git+file://${repository}`];
    const { code, stderr } = await launch('npm', args, { cwd, env }).exited;
    expect(stderr).toContain('add --install-links');
    expect(code).toBe(1);
  },
);
