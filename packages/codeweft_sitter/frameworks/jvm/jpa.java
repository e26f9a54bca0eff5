// What Spring Data's repositories return.

class CrudRepository<T, ID> {
  T save(T entity) {}
  T saveAndFlush(T entity) {}
  T getReferenceById(ID id) {}
  java.util.Optional<T> findById(ID id) {}
  java.util.List<T> findAll() {}
}
