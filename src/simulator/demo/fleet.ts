import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, OperatorError } from '../../domain/errors.js';
import { DAY, type Micros } from '../../domain/time.js';
import { type CarOptions, type CarState, SimulatedCar } from '../car/index.js';

const FILE = 'demo.json';

// biome-ignore format: a table
const CARS: Omit<CarOptions, 'now'>[] = [
  { vin: '5YJ3E1EB0PF000001', name: 'Comet', seed: 1, model: 'model3', routine: 'commuter', home: 'sunnyvale', work: 'redwoodCity' },
  { vin: '7SAYGDEE0RF000002', name: 'Pearl', seed: 2, model: 'modely', routine: 'commuter', home: 'santaClara', work: 'sanJose' },
  { vin: '5YJSA1E50NF000003', name: 'Ember', seed: 3, model: 'models', routine: 'errands', home: 'paloAlto' },
];

export interface Fleet {
  cars: SimulatedCar[];
  seeded: boolean;
}

/** Refuses a real install's folder, whose link to Tesla the demo would replace. */
export async function claimFolder(folder: string, now: Micros, historyDays: number): Promise<void> {
  if (existsSync(join(folder, FILE))) return;
  if (existsSync(join(folder, 'db'))) {
    throw new OperatorError(
      `${folder} holds data that is not the demo's. Unset DATA_DIR, or set it to an empty folder.`,
    );
  }
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const cars = CARS.map((car) => new SimulatedCar({ ...car, now: now - historyDays * DAY }));
  await saveFleet(folder, { cars, seeded: false });
}

export async function loadFleet(folder: string): Promise<Fleet> {
  const file = join(folder, FILE);
  try {
    const { cars, seeded } = JSON.parse(await readFile(file, 'utf8')) as {
      cars: CarState[];
      seeded: boolean;
    };
    return { cars: cars.map((saved) => new SimulatedCar({ saved })), seeded };
  } catch (error) {
    throw new OperatorError(
      `Cannot read ${file}: ${messageOf(error)}. Delete the folder to start the demo afresh.`,
    );
  }
}

export async function saveFleet(folder: string, { cars, seeded }: Fleet): Promise<void> {
  const file = join(folder, FILE);
  await writeFile(`${file}.new`, JSON.stringify({ seeded, cars: cars.map((car) => car.save()) }));
  await rename(`${file}.new`, file);
}
