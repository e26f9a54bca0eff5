<?php
// What Eloquent's models return.

class Model
{
    static function create($attributes = []): static {}
    static function findOrFail($id, $columns = []): static {}
    static function find($id, $columns = []): static {}
    static function firstOrCreate($attributes = [], $values = []): static {}
    static function firstOrNew($attributes = [], $values = []): static {}
    static function updateOrCreate($attributes, $values = []): static {}
    function fresh($with = []): static {}
    function refresh(): static {}
}
