import { readobjCommand } from '../llvm/readobj.js';

export const run = readobjCommand('llvm-readobj', 'LLVM');
