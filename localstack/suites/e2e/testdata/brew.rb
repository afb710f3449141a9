# Stands in for `brew install` and `brew test`, with the part of Homebrew's language that our formula uses.
# Usage: brew.rb FORMULA MIRROR PREFIX
require "digest"
require "fileutils"
require "open-uri"
require "tmpdir"

formula, mirror, PREFIX = ARGV

Folder = Struct.new(:to_s) do
  def install(*files)
    FileUtils.mkdir_p(to_s)
    files.flat_map { |file| file.is_a?(Hash) ? file.to_a : [[file, File.basename(file)]] }
         .each { |from, name| FileUtils.mv(from, File.join(to_s, name)) }
  end
end

class Formula
  FIELDS = {}
  %i[desc homepage version license url sha256].each { |field| define_singleton_method(field) { |value| FIELDS[field] = value } }
  { macos: /darwin/, linux: /linux/, intel: /x86_64/, arm: /arm64|aarch64/ }.each do |name, platform|
    define_singleton_method("on_#{name}") { |&block| block.call if RUBY_PLATFORM.match?(platform) }
  end
  %w[bin doc bash_completion zsh_completion fish_completion].each { |name| define_method(name) { Folder.new("#{PREFIX}/#{name}") } }

  def self.test(&block) = FIELDS[:test] = block
  def version = FIELDS.fetch(:version)
  def shell_output(command) = `#{command}`.tap { abort "#{command} failed" unless $?.success? }

  attr_reader :assertions

  def assert_match(part, text)
    abort "#{part} is not in #{text}" unless text.include?(part)
    @assertions = assertions.to_i + 1
  end
end

load formula
url, sum, test = Formula::FIELDS.fetch_values(:url, :sha256, :test)
archive = URI("#{mirror}/#{File.basename(url)}").read
abort "the checksum is wrong" unless Digest::SHA256.hexdigest(archive) == sum

package = AgentConstitution.new
Dir.mktmpdir do |dir|
  IO.popen(["tar", "-xz", "--strip-components=1", "-C", dir], "wb") { |tar| tar.write(archive) }
  Dir.chdir(dir) { package.install }
end
package.instance_eval(&test)
puts "installed #{url}; #{package.assertions} assertions"
