/** `.amdhsa_kernel`: the directives of one block become a kernel descriptor and its symbol. */
import { Binding, SymbolType, Visibility } from '../../../../elf/constants.js';
import { binary, constant, specified } from '../../../../expr/expression.js';
import { Operator } from '../../../../expr/operators.js';
import { SymbolKind } from '../../../../expr/symbol.js';
import { DESCRIPTOR_SIZE, DESCRIPTOR_SUFFIX, ENTRY_OFFSET } from '../../../../object/headers/kernel-descriptor.js';
import type { Assembler } from '../../../assembler.js';
import type { FieldChecks } from '../checks.js';
import type { PendingRecord } from '../record.js';
import { encodeDescriptor } from './encode.js';
import type { DescriptorLayout } from './layout.js';
import { parseSettings } from './parse.js';
import { printDescriptor } from './print.js';
import { DescriptorValidator } from './validate.js';

/** The descriptor is as visible as its kernel was so far. The kernel is protected, for its offset to be fixed. */
function emit(assembler: Assembler, name: string, record: PendingRecord): void {
  const { object, input } = assembler;
  const kernel = object.symbols.named(name);
  const descriptor = object.symbols.named(name + DESCRIPTOR_SUFFIX);
  object.label(descriptor, () => input.locate());
  descriptor.binding = kernel.binding ?? (kernel.kind === SymbolKind.Undefined ? Binding.Global : Binding.Local);
  descriptor.visibility = kernel.visibility;
  descriptor.type = SymbolType.Object;
  descriptor.size = constant(DESCRIPTOR_SIZE);
  if (kernel.visibility === Visibility.Default) kernel.visibility = Visibility.Protected;
  const entry = specified(kernel.reference(), 'rel64');
  record.set(ENTRY_OFFSET, binary(Operator.Subtract, entry, descriptor.reference()));
  record.emit(assembler);
}

export function assembleDescriptor(assembler: Assembler, layout: DescriptorLayout, checks: FieldChecks): void {
  const name = assembler.parser.name('expected the name of a kernel');
  const settings = parseSettings(assembler, layout, checks);
  if (!settings) return;
  new DescriptorValidator(assembler, settings, checks).validate();
  const record = encodeDescriptor(settings);
  emit(assembler, name, record);
  if (assembler.listing) printDescriptor(assembler.listing, name, settings, record);
}
