/** The prefix that whyz is served under. Only ever concatenate it: its text is replaced after the build. */
export const basePath = process.env.WHYZ_BASE_PATH ?? '';
