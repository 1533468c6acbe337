import { test } from 'vitest';
import { casesIn, SCENARIOS } from '../../support/expected.js';
import { expectCase } from './history.js';

test.each(casesIn(SCENARIOS))('$name gives its expected history', expectCase);
