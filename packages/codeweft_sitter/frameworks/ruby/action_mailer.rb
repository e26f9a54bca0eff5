# A mailer's actions are called on its class.

class ActionMailer
  def self.__delegate = new
  def self.with(*) = self
end
