import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { freeName } from '../../src/web/page/documents/document.js';
import { DocumentStore } from '../../src/web/page/documents/store.js';

/** Like IndexedDB, it runs transactions in order, hands out copies, and answers later. */
function browserStorage() {
  const records = new Map();
  const storage = {
    records,
    refusal: undefined,
    async transact(change) {
      await null;
      if (storage.refusal) throw storage.refusal;
      const result = change(structuredClone([...records.values()]), {
        put: (document) => records.set(document.id, structuredClone(document)),
        delete: (id) => records.delete(id),
      });
      await null;
      return result;
    },
  };
  return storage;
}

/** A tab that hears of no other's changes until it synchronizes, as a frozen one. */
async function openTab(storage) {
  const tab = { shown: 'k', vanished: [] };
  tab.store = new DocumentStore(storage, {
    onChange() {},
    onWritten() {},
    onVanish: ({ text }) => tab.vanished.push(text),
    onConflict(id, copy) {
      if (tab.shown === id) tab.shown = copy.id;
    },
  });
  await tab.store.synchronize();
  return tab;
}

async function twoTabs() {
  const storage = browserStorage();
  const first = await openTab(storage);
  first.store.add({ id: 'k', name: 'k.s', gpu: 'gfx942', text: 'old' });
  await first.store.synchronize();
  return { storage, first, second: await openTab(storage) };
}

const texts = ({ records }) => Object.fromEntries([...records.values()].map(({ name, text }) => [name, text]));

async function change({ store }, fields) {
  if (fields) store.update('k', fields);
  else store.remove('k');
  await store.synchronize();
}

describe('two tabs', () => {
  test('an idle one writes nothing, and takes the text of the other', async () => {
    const { storage, first, second } = await twoTabs();
    await change(first, { text: 'new' });
    await second.store.synchronize();
    expect(texts(storage)).toEqual({ 'k.s': 'new' });
    expect(second.store.get('k').text).toBe('new');
  });

  test('changes to different fields are joined', async () => {
    const { storage, first, second } = await twoTabs();
    await change(first, { text: 'new' });
    await change(second, { gpu: 'gfx1100' });
    expect([...storage.records.values()]).toMatchObject([{ text: 'new', gpu: 'gfx1100' }]);
  });

  test('two changes of one text are both kept', async () => {
    const { storage, first, second } = await twoTabs();
    await change(first, { text: 'mine' });
    await change(second, { text: 'yours' });
    expect(texts(storage)).toEqual({ 'k.s': 'mine', 'k-copy.s': 'yours' });
    expect(second.store.get(second.shown).text).toBe('yours');
  });

  test.for([[[{ text: 'new' }, undefined]], [[undefined, { text: 'new' }]]])(
    'an edit outweighs a deletion, in the order %j',
    async ([changes]) => {
      const { storage, first, second } = await twoTabs();
      await change(first, changes[0]);
      await change(second, changes[1]);
      expect(texts(storage)).toEqual({ 'k.s': 'new' });
    },
  );

  test('a deletion is reported to the other tab alone', async () => {
    const { first, second } = await twoTabs();
    await change(first, undefined);
    await second.store.synchronize();
    expect([first.vanished, second.vanished]).toEqual([[], ['old']]);
  });

  test('a document that takes the ID of a deleted one has none of its fields', async () => {
    const { storage, first } = await twoTabs();
    await change(first, { launch: { kernels: [] } });
    first.store.synchronize();
    first.store.remove('k');
    first.store.add({ id: 'k', name: 'k.s', gpu: 'gfx942', text: 'new' });
    await first.store.synchronize();
    expect(storage.records.get('k').launch).toBeUndefined();
  });

  test('two new documents of one name get two names', async () => {
    const { storage, first, second } = await twoTabs();
    for (const [i, { store }] of [first, second].entries()) store.add({ name: 'new.s', gpu: 'gfx942', text: `${i}` });
    await second.store.synchronize();
    expect(texts(storage)).toEqual({ 'k.s': 'old', 'new.s': '0', 'new-2.s': '1' });
  });

  test('no word that either has typed is lost, however their saves interleave', async () => {
    const step = fc.record({ tab: fc.nat(1), action: fc.constantFrom('type', 'type', 'gpu', 'read'), wait: fc.nat(8) });
    await fc.assert(
      fc.asyncProperty(fc.array(step, { maxLength: 30 }), async (steps) => {
        const { storage, first, second } = await twoTabs();
        const typed = [];
        for (const [i, { tab, action, wait }] of steps.entries()) {
          const { store, shown } = [first, second][tab];
          if (action === 'read') store.synchronize();
          else if (action === 'gpu') store.update(shown, { gpu: `gfx${i}` });
          else {
            store.update(shown, { text: `${store.get(shown).text} w${i}` });
            typed.push(`w${i}`);
          }
          for (let turn = 0; turn < wait; turn++) await null;
        }
        for (const { store } of [first, second, first]) await store.synchronize();
        expect(Object.values(texts(storage)).join(' ').split(' ')).toEqual(expect.arrayContaining(typed));
        expect(first.store.all).toEqual(second.store.all);
        expect(first.store.isSaved && second.store.isSaved).toBe(true);
      }),
      { numRuns: 500, seed: 1 },
    );
  });
});

test.for([
  ['old', { 'k.s': 'new 2' }],
  ['new', { 'k.s': 'new 2' }],
  ['theirs', { 'k.s': 'theirs', 'k-copy.s': 'new 2' }],
])("a closed tab's text is recovered where the stored one is %s", async ([text, expected]) => {
  const { storage, first, second } = await twoTabs();
  storage.refusal = new Error('closed');
  for (const typed of ['new', 'new 2']) first.store.update('k', { text: typed });
  const { unsaved } = first.store;
  await first.store.synchronize();
  storage.refusal = undefined;
  await change(second, { text });
  for (const each of unsaved) second.store.recover(each);
  await second.store.synchronize();
  expect(texts(storage)).toEqual(expected);
});

test('a failed save is reported, keeps the text, and succeeds later', async () => {
  const { storage, first } = await twoTabs();
  storage.refusal = new DOMException('', 'QuotaExceededError');
  await change(first, { text: 'new' });
  expect(first.store).toMatchObject({ failure: "the browser's storage is full", isSaved: false });
  storage.refusal = undefined;
  await first.store.synchronize();
  expect(first.store).toMatchObject({ failure: undefined, isSaved: true });
  expect(texts(storage)).toEqual({ 'k.s': 'new' });
});

test.for([
  ['b.s', 'b.s'],
  ['a.s', 'a-3.s'],
  ['notes', 'notes-2'],
  ['a.b.ll', 'a.b-2.ll'],
])('the name %s becomes %s', ([name, free]) => {
  expect(
    freeName(
      name,
      ['a.s', 'a-2.s', 'notes', 'a.b.ll'].map((name) => ({ name })),
    ),
  ).toBe(free);
});
