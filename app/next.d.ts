// Types for CSS modules, on a clone that has not been built yet.
/// <reference types="next" />
