// Without this, a listener of a class of the repository would have an unknown base.

interface ApplicationListener<E> {}
