<?php
// What an array, `Item[]` and `list<Item>` hold.

/** @template V */
class Elements
{
    /** @return V */
    function __element() {}

    function __key() {}

    /** @return V */
    function offsetGet($key) {}
}
