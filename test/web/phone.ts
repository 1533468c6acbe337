import type { Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { type launchChromium, seriousFindings } from './browser.js';

export const PHONE_WIDTH = 390;
/** What a phone's browser leaves of its screen. */
export const PHONE_HEIGHT = 740;

/** A phone with cookies of its own. The browser logs every refusal as an error, so name those that are due. */
export async function openPhone(
  browser: Awaited<ReturnType<typeof launchChromium>>,
  url: string,
  dueStatuses: number[] = [],
) {
  const { page, problems } = await browser.open(url, { width: PHONE_WIDTH });
  onTestFinished(() => page.close());
  const isDue = (problem: string) => dueStatuses.some((status) => problem.includes(`status of ${status}`));
  async function expectSound(): Promise<void> {
    await page.waitForFunction(() => !document.querySelector('.mantine-Loader-root'));
    expect(await seriousFindings(page)).toEqual([]);
    expect(await cutOff(page)).toEqual([]);
    expect(problems.filter((problem) => !isDue(problem))).toEqual([]);
  }
  return { page, expectSound };
}

/** The page and the tables that would have to be scrolled sideways. */
export function cutOff(page: Page): Promise<string[]> {
  return page.evaluate(`[document.documentElement, ...document.querySelectorAll('div:has(> table), table')]
    .filter((box) => box.scrollWidth > box.clientWidth + 1)
    .map((box) => box.innerText.slice(0, 80))`);
}

export const press = (within: Pick<Page, 'getByRole'>, name: string) =>
  within.getByRole('button', { name, exact: true }).click();

/** Presses a button, and then the same one in the dialog that asks whether you are sure. */
export async function pressAndConfirm(page: Page, within: Pick<Page, 'getByRole'>, name: string) {
  await press(within, name);
  await press(page.getByRole('dialog'), name);
}
