// Drives a stock Firefox over WebDriver BiDi. Playwright expects a later version of that protocol than Firefox ESR has,
// and has no options for the difference, so the launch and the downloads use its private sessions.
import { firefox } from 'playwright-core';

export const program = 'firefox-esr';

/** Firefox's remote agent sets its own defaults only after the start, by when these services may have connected. */
const NO_BACKGROUND_CONNECTIONS = {
  'browser.region.network.url': '',
  'browser.topsites.contile.enabled': false,
  'dom.push.connection.enabled': false,
  'network.captive-portal-service.enabled': false,
  'network.trr.mode': 5,
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
};

const internalsOf = (object) => object._connection.toImpl(object);

export async function launch(executablePath) {
  const browser = await firefox.launch({
    // The default channel needs Playwright's patched build.
    channel: 'moz-firefox',
    executablePath,
    firefoxUserPrefs: NO_BACKGROUND_CONNECTIONS,
    // Without this, a release build ignores `services.settings.server`.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' },
  });
  // Every new context would fail on this unknown command. `page.emulateMedia` has another session, so it still throws.
  const session = internalsOf(browser)._browserSession;
  const send = session.send.bind(session);
  session.send = async (method, parameters) =>
    method === 'emulation.setMediaFeaturesOverride' ? {} : send(method, parameters);
  return browser;
}

export async function newPage(context) {
  const page = await context.newPage();
  // Playwright's own version edits the DOM, and misses a selection in a shadow root, where the editor is.
  page.keyboard.insertText = (text) => page.evaluate((data) => document.execCommand('insertText', false, data), text);
  return page;
}

/** Firefox gives the download of a link no ID, and Playwright drops the events of one that has none. */
export async function nextDownload(page) {
  const session = internalsOf(page).delegate._session;
  const next = (event) => new Promise((resolve) => session.once(`browsingContext.${event}`, resolve));
  const [start, end] = await Promise.all([next('downloadWillBegin'), next('downloadEnd')]);
  return { name: start.suggestedFilename, path: end.filepath };
}
