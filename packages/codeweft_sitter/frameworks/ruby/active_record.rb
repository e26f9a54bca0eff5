# What Active Record returns. A relation answers as its model's class does.

class ActiveRecord
  def self.build(*) = new
  def self.create(*) = new
  def self.create!(*) = new
  def self.create_or_find_by(*) = new
  def self.create_or_find_by!(*) = new
  def self.find(*) = new
  def self.find_by(*) = new
  def self.find_by!(*) = new
  def self.find_or_create_by(*) = new
  def self.find_or_create_by!(*) = new
  def self.find_or_initialize_by(*) = new
  def self.find_sole_by(*) = new
  def self.first(*) = new
  def self.first!(*) = new
  def self.first_or_create(*) = new
  def self.first_or_create!(*) = new
  def self.first_or_initialize(*) = new
  def self.last(*) = new
  def self.last!(*) = new
  def self.sole(*) = new
  def self.take(*) = new
  def self.take!(*) = new

  def self.all(*) = self
  def self.distinct(*) = self
  def self.eager_load(*) = self
  def self.includes(*) = self
  def self.joins(*) = self
  def self.left_joins(*) = self
  def self.limit(*) = self
  def self.lock(*) = self
  def self.merge(*) = self
  def self.none(*) = self
  def self.not(*) = self
  def self.offset(*) = self
  def self.or(*) = self
  def self.order(*) = self
  def self.preload(*) = self
  def self.reorder(*) = self
  def self.unscoped(*) = self
  def self.where(*) = self

  def lock! = self
  def reload = self
end
