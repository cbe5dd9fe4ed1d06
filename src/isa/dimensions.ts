/** The kinds of image, by their code: how many coordinates locate a texel, and how many of those have gradients. */
export const DIMENSIONS = [
  { name: '1D', coordinates: 1, axes: 1, multisampled: false },
  { name: '2D', coordinates: 2, axes: 2, multisampled: false },
  { name: '3D', coordinates: 3, axes: 3, multisampled: false },
  { name: 'CUBE', coordinates: 3, axes: 2, multisampled: false },
  { name: '1D_ARRAY', coordinates: 2, axes: 1, multisampled: false },
  { name: '2D_ARRAY', coordinates: 3, axes: 2, multisampled: false },
  { name: '2D_MSAA', coordinates: 3, axes: 2, multisampled: true },
  { name: '2D_MSAA_ARRAY', coordinates: 4, axes: 2, multisampled: true },
] as const;
