// Drives the system's Chromium over the DevTools protocol.
import { chromium } from 'playwright-core';

export const program = 'chromium';

export const launch = (executablePath) => chromium.launch({ executablePath });

export const newPage = (context) => context.newPage();

export async function nextDownload(page) {
  const download = await page.waitForEvent('download');
  return { name: download.suggestedFilename(), path: await download.path() };
}
