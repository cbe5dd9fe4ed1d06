/** The release whose results these commands give. Build scripts read it from `--version`, as three numbers. */
export const LLVM_VERSION = '22.1.8';
