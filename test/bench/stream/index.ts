import { startPostgres } from '../../support/servers.js';
import { CARS } from '../ingest/fleet.js';
import { type Benchmark, median, printTable, whole } from '../report.js';
import { spread } from '../serving/figures.js';
import { writeCertificates } from './certificates.js';
import { AS_RECORDED, FRAMES_PER_SECOND, FULL } from './frames.js';
import { onlyAcknowledging, voltrail } from './servers.js';
import { connectSide, type Load, limitOf, type Round, type Side } from './side.js';

/** Of the fleet's time. A flood gets through it in a few seconds, so it needs more. */
const SECONDS = { paced: 10, flood: 45 };
const WARM_UP_SECONDS = 2;

const LOADS = [
  {
    title: `Paced: every car drives, and sends two frames of five signals a second`,
    pace: FRAMES_PER_SECOND,
    sizes: FULL,
  },
  {
    title: 'Flood: frames of one or two signals, as recorded from real cars',
    pace: null,
    sizes: AS_RECORDED,
  },
  { title: 'Flood: frames of five signals', pace: null, sizes: FULL },
];

function typical(rounds: Round[]): Round {
  const of = (read: (round: Round) => number) => median(rounds.map(read));
  return {
    framesPerSecond: of((round) => round.framesPerSecond),
    p99Ms: of((round) => round.p99Ms),
    cpu: {
      sender: of(({ cpu }) => cpu.sender),
      server: of(({ cpu }) => cpu.server),
      database: of(({ cpu }) => cpu.database),
    },
  };
}

/** The first side is the reference. */
async function compare(sides: Side[], seconds: number, rounds: number, load: Load) {
  const { pace } = load;
  const results = new Map(sides.map((side) => [side, [] as Round[]]));
  // The sides take turns, so that a change in the machine's load touches them all.
  for (let round = 0; round < rounds; round++)
    for (const [side, done] of results) done.push(await side.round(seconds, load));
  let reference: number | undefined;
  printTable(
    [
      'Server',
      'Frames/s',
      'Range',
      'Ratio',
      'p99, ms',
      'CPU µs a frame: sender, server, database',
      'Limited by',
    ],
    [...results].map(([{ name }, done]) => {
      const round = typical(done);
      reference ??= round.framesPerSecond;
      return [
        name,
        ...spread(done.map(({ framesPerSecond }) => framesPerSecond)),
        (round.framesPerSecond / reference).toFixed(2),
        pace ? whole(round.p99Ms) : '',
        Object.values(round.cpu).map(whole).join(', '),
        limitOf(round, pace),
      ];
    }),
  );
}

export const run: Benchmark = async ({ rounds, scale }) => {
  console.log(`Stream: ${whole(CARS)} connected cars. Medians of ${rounds}.\n`);
  const [postgres, certificates] = await Promise.all([startPostgres(), writeCertificates()]);
  try {
    const sides = [
      await connectSide('Only acknowledges', await onlyAcknowledging(certificates), certificates),
      await connectSide('Voltrail on PostgreSQL', await voltrail(certificates, postgres.url), certificates),
      await connectSide('Voltrail on PGlite', await voltrail(certificates), certificates),
    ];
    for (const side of sides) await side.round(WARM_UP_SECONDS, { pace: null, sizes: FULL });
    for (const { title, ...load } of LOADS) {
      const seconds = Math.ceil(SECONDS[load.pace ? 'paced' : 'flood'] * scale);
      console.log(`${title} (${whole(seconds * FRAMES_PER_SECOND)} frames a round)`);
      await compare(sides, seconds, rounds, load);
    }
    const rows: string[][] = [];
    for (const { name, kbPerConnection, finish } of sides) {
      const stored = await finish();
      rows.push([
        name,
        whole(kbPerConnection),
        stored === null ? '' : `${whole(stored)}, all that were sent`,
      ]);
    }
    printTable(['Server', 'Resident kB a connection', 'Signals in the table'], rows);
  } finally {
    await postgres.stop();
  }
};
