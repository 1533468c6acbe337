import { DAY, HOUR, SECOND } from '../../domain/time.js';
import type { PlaceName } from './roads.js';
import { between, type CarState, type Errand, random } from './state.js';
import { utcOffset } from './weather.js';

const SATURDAY = 6;
const WEEKS_BETWEEN_TRIPS = 4;

type Outing = [localHour: number, to: PlaceName];

function outings(car: CarState, day: number): Outing[] {
  const { home, work, routine } = car;
  if (routine === 'idle') return [];
  if (routine === 'hour-a-day')
    return [
      [8, work],
      [17.5, home],
    ];

  // Day 0, 1 January 1970, was a Thursday. Weeks start on Monday, to keep a weekend together.
  const weekday = (day + 4) % 7;
  const away =
    routine === 'commuter' && (Math.floor((day + 3) / 7) + home.length) % WEEKS_BETWEEN_TRIPS === 0;
  if (away && weekday === SATURDAY)
    return [
      [9, 'fastCharger'],
      [11, 'hotel'],
    ];
  if (away && weekday === 0 && car.place === 'hotel')
    return [
      [13, 'fastCharger'],
      [14, home],
    ];

  const luck = random(car);
  if (routine === 'commuter' && weekday !== SATURDAY && weekday !== 0) {
    return luck < 0.3
      ? [
          [8, work],
          [17.25, 'groceries'],
          [18.75, home],
        ]
      : [
          [8, work],
          [17.5, home],
        ];
  }
  if (luck < 0.2) return [[19, home]];
  if (luck < 0.5)
    return [
      [10, 'groceries'],
      [11.25, home],
    ];
  return luck < 0.75
    ? [
        [11, 'mall'],
        [14, home],
      ]
    : [
        [9.5, 'park'],
        [12, 'groceries'],
        [13.25, home],
      ];
}

/** Adds what is left of the local day's errands, and sets the next planning for midnight. */
export function planDay(car: CarState): void {
  const offset = utcOffset(car);
  const day = Math.floor((car.now + offset) / DAY);
  const midnight = day * DAY - offset;
  const errands = outings(car, day).map(
    ([hour, to]): Errand => ({
      to,
      at: midnight + hour * HOUR + Math.round(between(car, -900, 900)) * SECOND,
    }),
  );
  car.errands.push(...errands.filter(({ at }) => at > car.now));
  car.planAt = midnight + DAY;
}
