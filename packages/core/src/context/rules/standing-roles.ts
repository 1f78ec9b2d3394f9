// The two roles that exist in every project.

/** The role that may stop only on verified work. */
export const CHECKING_ROLE = 'check';

/** The role whose manifest serves those that have none. */
export const SHARED_ROLE = 'spec';
