# The types of literals, and what every object gives back.
# A method that is not listed is still external; only its result is unknown.

class Object
  def clone = self
  def dup = self
  def freeze = self
  def itself = self
  def tap = self
  def instance_of?(type) = nil
  def is_a?(type) = nil
  def kind_of?(type) = nil
  def nil? = nil
  def public_send(name) = unknown
  def respond_to?(name) = nil
  def send(name) = unknown

  # A class that stops overriding one of these still has it, from Ruby or from Active Support.
  def as_json(*) = unknown
  def blank?(*) = unknown
  def deep_dup(*) = unknown
  def display(*) = unknown
  def enum_for(*) = unknown
  def eql?(*) = unknown
  def equal?(*) = unknown
  def frozen?(*) = unknown
  def hash(*) = unknown
  def inspect(*) = unknown
  def instance_values(*) = unknown
  def object_id(*) = unknown
  def presence(*) = unknown
  def present?(*) = unknown
  def to_enum(*) = unknown
  def to_json(*) = unknown
  def to_param(*) = unknown
  def to_query(*) = unknown
  def to_s(*) = unknown
  def to_yaml(*) = unknown
  def self.name = unknown
end

class Array; end
class Hash; end
class Integer; end
class Regexp; end
class String; end
class Symbol; end
