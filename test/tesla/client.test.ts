import { describe, expect, it } from 'vitest';
import { parseConfig } from '../../src/platform/config/index.js';
import { endpoints, isTeslaBase, parseExactJson, REGIONS, waitSecondsOf } from '../../src/tesla/index.js';

describe('Tesla settings', () => {
  it('takes each under its other names, and prefers the main one', () => {
    expect(
      parseConfig({
        TESLA_CLIENT_ID: 'twin',
        VENDOR_CLIENT_SECRET: 'main',
        TESLA_CLIENT_SECRET: 'twin',
        VENDOR_COMMAND_PROXY_URL: 'https://proxy:4443/',
      }),
    ).toMatchObject({
      VENDOR_CLIENT_ID: 'twin',
      VENDOR_CLIENT_SECRET: 'main',
      VEHICLE_COMMAND_PROXY_URL: 'https://proxy:4443',
    });
  });

  it('names a bad one as it was written', () => {
    expect(() => parseConfig({ TESLA_API_BASE_URL: `${REGIONS.eu}/api/1` })).toThrow(
      'TESLA_API_BASE_URL must have no path',
    );
    expect(() => parseConfig({ VENDOR_AUTH_URL: 'nowhere' })).toThrow('VENDOR_AUTH_URL must be a URL');
  });

  it("takes tokens from the token host, and China's from China", () => {
    expect(endpoints(parseConfig({})).partnerAuth).toBe('https://fleet-auth.prd.vn.cloud.tesla.com');
    expect(endpoints(parseConfig({ VENDOR_API_BASE_URL: REGIONS.cn })).partnerAuth).toBe(
      'https://auth.tesla.cn',
    );
  });
});

it.each([
  [REGIONS.eu, REGIONS.na, true],
  ['https://tesla.com.example.org', REGIONS.na, false],
  ['https://not-tesla.com', REGIONS.na, false],
  [REGIONS.eu.replace('https', 'http'), REGIONS.na, false],
  [REGIONS.eu, 'http://127.0.0.1:9000', false],
])('trusts %s as a region of %s: %s', (candidate, base, trusted) => {
  expect(isTeslaBase(candidate, base)).toBe(trusted);
});

it('keeps big integers exact, and leaves other values alone', () => {
  expect(
    parseExactJson('{"id":64893261405432383,"x":0.12345678901234567,"s":"a\\" 64893261405432383","n":7}'),
  ).toEqual({
    id: '64893261405432383',
    x: Number('0.12345678901234567'),
    s: 'a" 64893261405432383',
    n: 7,
  });
});

it.each([
  [{ 'retry-after': '12', 'ratelimit-reset': '99' }, 12],
  [{ 'ratelimit-device-reset': '7200' }, 7200],
  [{ 'retry-after': 'soon' }, 300],
])('reads the wait in %j', (headers, seconds) => {
  expect(waitSecondsOf({ headers })).toBe(seconds);
});
